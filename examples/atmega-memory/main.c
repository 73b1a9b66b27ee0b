// Deals a memory board, seeded by the moment at which the player presses a button.
// Prints the seed and the board on the serial port.

#include <stdlib.h>

#include "serial.h"

void deal_memory(uint32_t seed, uint8_t board[24]);

static volatile uint16_t overflows;

ISR(TIMER1_OVF_vect) { overflows++; }

// Timer 1 ticks twice a microsecond.
static uint32_t micros(void) {
  cli();
  uint16_t ticks = TCNT1;
  uint16_t high = overflows + (bit_is_set(TIFR1, TOV1) && ticks < 0x8000);
  sei();
  return (uint32_t)high << 15 | ticks >> 1;
}

static void print(uint32_t number, char end) {
  char digits[11];
  for (char *digit = ultoa(number, digits, 10); *digit; digit++) serial_put(*digit);
  serial_put(end);
}

int main(void) {
  serial_start();
  TCCR1B = _BV(CS11);
  TIMSK1 = _BV(TOIE1);
  sei();

  // Waits up to two seconds for the Arduboy's A button. Boot takes the same time on every run,
  // so only the player makes the seed differ.
  PORTE = _BV(PE6);
  while (micros() < 1000 || (bit_is_set(PINE, PE6) && micros() < 2000000)) {}
  uint32_t seed = micros();

  uint8_t board[24];
  deal_memory(seed, board);
  print(seed, '\n');
  for (uint8_t cell = 0; cell < 24; cell++) print(board[cell], cell % 6 == 5 ? '\n' : ' ');
  halt();
}
