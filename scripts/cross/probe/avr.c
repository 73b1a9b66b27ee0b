// The probe on an ATmega32u4: SCRIPTS are in flash, and results go to the serial port.

#include <avr/pgmspace.h>

#include "../../../examples/atmega-memory/serial.h"

void probe(uint8_t (*get)(void), void (*put)(uint8_t));

static const uint8_t scripts[] PROGMEM = {SCRIPTS};
static const uint8_t *next = scripts;

static uint8_t get(void) { return pgm_read_byte(next++); }

int main(void) {
  serial_start();
  probe(get, serial_put);
  halt();
}
