# Builds libyuv and runs its unit tests, which compare each assembly routine with plain C.
gtest=/usr/src/googletest/googletest
tests=(unit_test/*.cc gtest-all.cc)
echo '#include "src/gtest-all.cc"' >gtest-all.cc
make -f linux.mk CXX="${PREFIX}g++" AR="${PREFIX}ar" CXXFLAGS="-O2 $FLAGS -Iinclude" libyuv.a
make -f linux.mk CXX="${PREFIX}g++" CXXFLAGS="-O0 $FLAGS -Iinclude -I$gtest" "${tests[@]/%.cc/.o}"
"${PREFIX}g++" -static -pthread "${tests[@]/%.cc/.o}" libyuv.a -o libyuv_unittest
# Under an emulator, trying every colour and scaling to large frames take minutes.
$RUN ./libyuv_unittest ${RUN:+'--gtest_filter=-*FullYUV*:*1280x720*:*1920x1080*'} >log ||
    { grep -B4 FAILED log || tail log; exit 1; }
grep PASSED log
