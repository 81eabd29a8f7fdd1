all: clock.o lock.o
