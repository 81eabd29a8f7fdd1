"""The corpus, translated to Rust. It runs only in a sweep, which prepares the packages."""
import unittest

import corpus_translation
import rust_crates
import translating


class Corpus(unittest.TestCase):
    def test_nearly_every_statement_translates_and_compiles(self) -> None:
        share = corpus_translation.sweep(rust_crates.RUST)
        self.assertGreaterEqual(share, corpus_translation.LEAST_SHARE)

    def test_mbedtls_passes_its_self_tests(self) -> None:
        translating.mbedtls_self_tests(self, "rust", rust_crates.build)


if __name__ == "__main__":
    unittest.main()
