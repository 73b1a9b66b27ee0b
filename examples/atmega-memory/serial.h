// Text out of the ATmega32u4's serial port, at 1 Mbaud on a 16 MHz clock.

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

static void serial_start(void) {
  UBRR1 = 0;
  UCSR1B = _BV(TXEN1);
}

static void serial_put(uint8_t character) {
  loop_until_bit_is_set(UCSR1A, UDRE1);
  UDR1 = character;
}

// Sleeping with interrupts off also ends a run in simavr.
static void halt(void) {
  cli();
  sleep_mode();
}
