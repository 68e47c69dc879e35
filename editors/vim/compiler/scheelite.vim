" Reads the tools' messages for :make. A row is built one folder below its sources, and what it prints is
" shown indented, so there `../k.w` is the project's `k.w`.
let current_compiler = 'scheelite'

let s:formats = ['%-G%.%#make%.%#: *** %.%#', '%-G%\s%#%\d%# |%.%#']
for s:start in ['%\s%\+../', '%\s%#']
  for s:place in ['%f:%l:%c: ', '%f:%l: ', '%f: ']
    let s:formats += map(['%trror: %m', '%tarning: %m', '%tote: %m'], {_, kind -> s:start . s:place . kind})
  endfor
  let s:formats += [s:start . '%f:%l: %m']
endfor
execute 'CompilerSet errorformat=' . escape(join(s:formats, ','), ' \|"')
