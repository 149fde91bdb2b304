<valgrindoutput>
<protocolversion>4</protocolversion>
<fatal_signal>
  <tid>1</tid>
  <signo>11</signo>
  <signame>SIGSEGV</signame>
  <sicode>2</sicode>
  <event>Bad permissions for mapped region</event>
  <siaddr>0x1234</siaddr>
  <stack>
    <frame>
      <ip>0x1234</ip>
    </frame>
    <frame>
      <ip>0x4885249</ip>
      <obj>/usr/lib/x86_64-linux-gnu/libc.so.6</obj>
      <fn>(below main)</fn>
      <dir>./csu/../sysdeps/nptl</dir>
      <file>libc_start_call_main.h</file>
      <line>58</line>
    </frame>
  </stack>
</fatal_signal>
</valgrindoutput>
