# Runs after each project() of llama-cpp-python's build, and so overrides even the settings that it forces.
set(GGML_NATIVE OFF)  # No tuning for this machine. On x86-64, the build asks for AVX2 and nothing newer.
set(GGML_OPENMP OFF)  # llama.cpp has threads of its own, so the bundle needs no OpenMP library.
set(LLAMA_BUILD_COMMON OFF)  # Only llama.cpp's own programs use it.
set(LLAVA_BUILD OFF)  # Pictures and sound.
