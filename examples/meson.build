if import('fs').exists('cli/meson.build')
  subdir('cli')
endif
