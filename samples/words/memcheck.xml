<?xml version="1.0"?>

<valgrindoutput>

<protocolversion>4</protocolversion>
<protocoltool>memcheck</protocoltool>

<preamble>
  <line>Memcheck, a memory error detector</line>
  <line>Copyright (C) 2002-2022, and GNU GPL'd, by Julian Seward et al.</line>
  <line>Using Valgrind-3.19.0 and LibVEX; rerun with -h for copyright info</line>
  <line>Command: ./words 3000</line>
</preamble>

<pid>20919</pid>
<ppid>20589</ppid>
<tool>memcheck</tool>

<args>
  <vargv>
    <exe>/usr/bin/valgrind.bin</exe>
    <arg>--leak-check=full</arg>
    <arg>--xml=yes</arg>
    <arg>--xml-file=raw.xml</arg>
  </vargv>
  <argv>
    <exe>./words</exe>
    <arg>3000</arg>
  </argv>
</args>

<status>
  <state>RUNNING</state>
  <time>00:00:00:00.062 </time>
</status>

<error>
  <unique>0x0</unique>
  <tid>1</tid>
  <kind>InvalidRead</kind>
  <what>Invalid read of size 4</what>
  <stack>
    <frame>
      <ip>0x109480</ip>
      <obj>words</obj>
      <fn>summarize(Index const&amp;, int)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>116</line>
    </frame>
    <frame>
      <ip>0x109525</ip>
      <obj>words</obj>
      <fn>main</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>127</line>
    </frame>
  </stack>
  <auxwhat>Address 0x4db7254 is 4 bytes inside a block of size 8 free'd</auxwhat>
  <stack>
    <frame>
      <ip>0x484575B</ip>
      <obj>/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so</obj>
      <fn>operator delete[](void*)</fn>
    </frame>
    <frame>
      <ip>0x109477</ip>
      <obj>words</obj>
      <fn>summarize(Index const&amp;, int)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>114</line>
    </frame>
    <frame>
      <ip>0x109525</ip>
      <obj>words</obj>
      <fn>main</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>127</line>
    </frame>
  </stack>
  <auxwhat>Block was alloc'd at</auxwhat>
  <stack>
    <frame>
      <ip>0x484320F</ip>
      <obj>/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so</obj>
      <fn>operator new[](unsigned long)</fn>
    </frame>
    <frame>
      <ip>0x109440</ip>
      <obj>words</obj>
      <fn>summarize(Index const&amp;, int)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>112</line>
    </frame>
    <frame>
      <ip>0x109525</ip>
      <obj>words</obj>
      <fn>main</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>127</line>
    </frame>
  </stack>
</error>


<status>
  <state>FINISHED</state>
  <time>00:00:00:04.414 </time>
</status>

<error>
  <unique>0x1</unique>
  <tid>1</tid>
  <kind>Leak_DefinitelyLost</kind>
  <xwhat>
    <text>8 bytes in 1 blocks are definitely lost in loss record 1 of 2</text>
    <leakedbytes>8</leakedbytes>
    <leakedblocks>1</leakedblocks>
  </xwhat>
  <stack>
    <frame>
      <ip>0x48417B4</ip>
      <obj>/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so</obj>
      <fn>malloc</fn>
    </frame>
    <frame>
      <ip>0x1093CD</ip>
      <obj>words</obj>
      <fn>query(Index const&amp;, int)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>98</line>
    </frame>
    <frame>
      <ip>0x109515</ip>
      <obj>words</obj>
      <fn>main</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>127</line>
    </frame>
  </stack>
</error>

<error>
  <unique>0x2</unique>
  <tid>1</tid>
  <kind>Leak_DefinitelyLost</kind>
  <xwhat>
    <text>11,298 bytes in 3,000 blocks are definitely lost in loss record 2 of 2</text>
    <leakedbytes>11298</leakedbytes>
    <leakedblocks>3000</leakedblocks>
  </xwhat>
  <stack>
    <frame>
      <ip>0x48417B4</ip>
      <obj>/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so</obj>
      <fn>malloc</fn>
    </frame>
    <frame>
      <ip>0x4B369A9</ip>
      <obj>/usr/lib/x86_64-linux-gnu/libc.so.6</obj>
      <fn>strdup</fn>
      <dir>./string/./string</dir>
      <file>strdup.c</file>
      <line>42</line>
    </frame>
    <frame>
      <ip>0x109271</ip>
      <obj>words</obj>
      <fn>Index::add(char const*)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>61</line>
    </frame>
    <frame>
      <ip>0x1093A4</ip>
      <obj>words</obj>
      <fn>load(Index&amp;, int)</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>92</line>
    </frame>
    <frame>
      <ip>0x109504</ip>
      <obj>words</obj>
      <fn>main</fn>
      <dir>./.</dir>
      <file>words.cpp</file>
      <line>126</line>
    </frame>
  </stack>
</error>

<errorcounts>
  <pair>
    <count>1</count>
    <unique>0x0</unique>
  </pair>
</errorcounts>

<suppcounts>
</suppcounts>

</valgrindoutput>

