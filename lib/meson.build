sources = files(run_command('find', '.', '-name', '*.c', '!', '-name', '*_kernel.c', check: true).stdout().split())

# Compiled once for each instruction set; base/cpu.h chooses among them at run time.
kernel_sources = files(run_command('find', '.', '-name', '*_kernel.c', check: true).stdout().split())

private_includes = include_directories('.')
lib_deps = [m_dep, dependency('threads')]
lib_args = ['-DBASECAST_API=__attribute__((visibility("default")))']

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64' and host_machine.system() != 'windows'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma', '-mbmi', '-mbmi2'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mavx512bw', '-mfma', '-mbmi', '-mbmi2'],
  }
  lib_args += '-DBC_WIDE_KERNELS'
endif

kernel_objects = []
foreach name, flags : instruction_sets
  kernel_objects += static_library(
    'kernels_' + name,
    kernel_sources,
    c_args: lib_args + flags + ['-DBC_ISA=' + name],
    include_directories: [public_includes, private_includes],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

libbasecast = both_libraries(
  'basecast',
  sources,
  objects: kernel_objects,
  c_args: lib_args,
  include_directories: [public_includes, private_includes],
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

basecast_dep = declare_dependency(
  link_with: libbasecast.get_shared_lib(),
  include_directories: public_includes,
)
