# Builds Mbed TLS, and runs its self-test and the suites that reach its assembly.
settings=(CC="${PREFIX}gcc" AR="${PREFIX}ar" CFLAGS="-O2 $FLAGS -DMBEDTLS_ARIA_C" LDFLAGS=-static)
cd tests
suites=$(basename -s .data suites/test_suite_{aes.*,aria,bignum.*,ecp,gcm.aes*,rsa,timing}.data)
make -C ../library "${settings[@]}"
make "${settings[@]}" CFLAGS="-O0 $FLAGS -DMBEDTLS_ARIA_C" $suites
make -C ../programs "${settings[@]}" test/selftest
# This one is left out because it measures time.
$RUN ../programs/test/selftest --exclude timing
for suite in $suites; do
    $RUN "./$suite" >"$suite.log" || { grep -A3 FAILED "$suite.log"; exit 1; }
done
awk -F '[( ]+' '/^PASSED/ { passed += $2 - $6 } END { print passed " tests passed" }' ./*.log
