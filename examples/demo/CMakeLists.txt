cmake_minimum_required(VERSION 3.20)
project(demo C)

add_executable(demo main.c)
target_compile_options(demo PRIVATE -O2)
