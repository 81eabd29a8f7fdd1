"""Holds `inlay check` against execution, on statements that each lack one part of their contract.

harvest.py and generate.py give statements, and mutants.py weakens them. placing.py chooses
registers as a compiler might, running.py runs the result, and oracle.py says whether a contract was
kept. None of these asks inlay anything. survey.py does, and compares the answers.
"""
