// The probe on Linux: scripts from standard input, and results to standard output.

#include <stdint.h>
#include <stdio.h>

void probe(uint8_t (*get)(void), void (*put)(uint8_t));

static uint8_t get(void) { return getchar(); }
static void put(uint8_t character) { putchar(character); }

int main(void) { probe(get, put); }
