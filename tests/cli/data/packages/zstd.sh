# Builds zstd and runs its quick tests.
make check CC="${PREFIX}gcc" CFLAGS="-O2 $FLAGS" QEMU_SYS="$RUN"
echo "make check passed"
