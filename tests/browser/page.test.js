/* All the tests, in one browser. */
import { after } from 'node:test';
import { browser } from './support.js';
import './profiles.js';
import './builds.js';
import './comparisons.js';
import './navigation.js';
import './pictures.js';
import './figures.js';
import './bad-input.js';

after(() => browser.close());
