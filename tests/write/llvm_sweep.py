"""The corpus, translated to LLVM IR. It runs only in a sweep, which prepares the packages."""
import unittest

import corpus_translation
import llvm_ir
import translating


class Corpus(unittest.TestCase):
    def test_nearly_every_statement_translates_and_compiles(self) -> None:
        share = corpus_translation.sweep(llvm_ir.LLVM)
        self.assertGreaterEqual(share, corpus_translation.LEAST_SHARE)

    def test_the_self_tests_of_mbedtls_pass(self) -> None:
        translating.mbedtls_self_tests(self, "llvm", llvm_ir.build)


if __name__ == "__main__":
    unittest.main()
