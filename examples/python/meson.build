# The Python package of a wheel. lib/meson.build puts the shared library beside these files.
foreach file : run_command(list_files, 'basecast/**/*.py', check: true).stdout().split()
  wheel_python.install_sources(file, subdir: fs.parent(file), pure: false)
endforeach
wheel_python.install_sources('basecast/py.typed', subdir: 'basecast', pure: false)
