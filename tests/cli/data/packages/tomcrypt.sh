# Builds libtomcrypt and runs its tests, less those for public keys, which need another library.
make test CC="${PREFIX}gcc" AR="${PREFIX}ar" CFLAGS="$FLAGS" EXTRALIBS=-static
$RUN ./test
