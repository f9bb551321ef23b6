airline = files('data/airline-passengers.csv')

hosts = {'sweep.c': airline, 'stream.c': [], 'challenger.c': []}
# In a cross build, Meson would fall back on this machine's own C++ compiler.
if not meson.is_cross_build() and add_languages('cpp', native: false, required: false)
  hosts += {'challenger.cpp': []}
endif

foreach source, arguments : hosts
  name = source.endswith('.cpp') ? fs.stem(source) + '_cpp' : fs.stem(source)
  host = executable(name, source, dependencies: [basecast_dep, m_dep])
  test('example_' + name, host, args: arguments, suite: 'examples')
endforeach

subdir('cli')
