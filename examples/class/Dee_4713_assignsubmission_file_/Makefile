stride: src/stride.c
	$(CC) -O2 -o $@ $<
