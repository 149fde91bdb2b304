/* A page counts as usable once it has drawn its overview, and then its second tab after a click. Starting the browser
 * is not counted. */
import { pathToFileURL } from 'node:url';
import { launch } from './browsers.js';

const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  const milliseconds = await page.evaluate(async () => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    await painted();
    if (!document.querySelector('main h1')) throw new Error('the page shows no total');
    document.querySelectorAll('nav a')[1]?.click();
    await painted();
    return performance.now();
  });
  console.log((milliseconds / 1000).toFixed(3));
} finally {
  await browser.close();
}
