cmake_minimum_required(VERSION 3.21)
project(sample C)
add_library(sample clock.c lock.c)
