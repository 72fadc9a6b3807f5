/*
 * The shortest decimal that reads back as the same double, by Raffaello Giulietti's Schubfach
 * method: scaled by the right power of ten, the interval of reals that round to the double holds
 * at least one integer and at most one multiple of ten, so only four candidates need a look.
 */
#include "base/number.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

typedef unsigned __int128 uint128;

enum { LEAST_POWER = -292, MOST_POWER = 324, N_LIMBS = 16, MOST_DIGITS = 17 };

/* The leading 128 bits of each power of ten, rounded up. They are those of the power of five. */
static uint128 powers[MOST_POWER - LEAST_POWER + 1];
static pthread_once_t powers_once = PTHREAD_ONCE_INIT;

/* The leading bits of a long integer, least limb first, whose lowest two limbs are not its highest.
 */
static uint128 leading_bits(const uint64_t limbs[N_LIMBS])
{
    int top = N_LIMBS - 1;
    while (top > 2 && limbs[top] == 0)
        top--;
    int shift = __builtin_clzll(limbs[top]);
    return ((uint128)limbs[top] << 64 | limbs[top - 1]) << shift |
           ((uint128)limbs[top - 2] << shift) >> 64;
}

static void tabulate_powers(void)
{
    uint64_t rising[N_LIMBS] = {[2] = 1}, falling[N_LIMBS] = {[N_LIMBS - 1] = 1};
    for (int k = 0; k <= MOST_POWER; k++) {
        bool is_exact = k <= 55; /* 5^55 is the last to fit 128 bits. */
        powers[k - LEAST_POWER] = leading_bits(rising) + !is_exact;
        uint128 carry = 0;
        for (int i = 0; i < N_LIMBS; i++, carry >>= 64)
            rising[i] = (uint64_t)(carry += (uint128)rising[i] * 5);
    }
    for (int k = -1; k >= LEAST_POWER; k--) {
        uint128 rest = 0;
        for (int i = N_LIMBS - 1; i >= 0; i--, rest %= 5)
            falling[i] = (uint64_t)((rest = rest << 64 | falling[i]) / 5);
        powers[k - LEAST_POWER] = leading_bits(falling) + 1;
    }
}

/* power n / 2^128, made odd if it is not whole, which keeps comparisons with even numbers exact. */
static uint64_t scale(uint128 power, uint64_t n)
{
    uint128 product = (power >> 64) * n + (((uint128)(uint64_t)power * n) >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Returns the digits of a finite value above 0, which is they times 10^*exponent. */
static uint64_t shortest_digits(double value, int *exponent)
{
    uint64_t bits, unit = (uint64_t)1 << 52;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52), q = (biased ? biased : 1) - 1075;
    uint64_t c = (bits & (unit - 1)) | (biased ? unit : 0); /* value = c 2^q */
    bool lopsided = c == unit && biased > 1;                /* The double below is half as far. */

    /* k is the floor of log10 of the interval's width; the constants are fixed-point logarithms. */
    int k = (q * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int shift = q + ((-k * 1741647) >> 19) + 1;
    uint128 power = powers[-k - LEAST_POWER];

    /* In quarters. Ties round to even, so the ends of the interval belong to an even c only. */
    uint64_t low = scale(power, (4 * c - 2 + lopsided) << shift) + c % 2;
    uint64_t high = scale(power, (4 * c + 2) << shift) - c % 2;
    uint64_t middle = scale(power, 4 * c << shift);

    uint64_t below = middle / 4, ten_below = below / 10 * 10;
    bool nearer_above = middle % 4 + below % 2 > 2;
    uint64_t nearest = below + ((low > 4 * below) | (nearer_above & (4 * below + 4 <= high)));
    bool fits_below = low <= 4 * ten_below, fits_above = 4 * ten_below + 40 <= high;
    *exponent = k;
    return fits_below != fits_above ? ten_below + (fits_above ? 10 : 0) : nearest;
}

/* The eight digits of n, one in each byte and the first lowest: split in halves three times. */
static uint64_t spread_digits(uint64_t n)
{
    uint64_t fours = n / 10000 | (n % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
    return tens | (twos - 10 * tens) << 8;
}

/* Writes the MOST_DIGITS digits of n. Returns how many are left without the zeros that end them. */
static int write_digits(uint64_t n, char *text)
{
    const uint64_t e8 = 100000000, zeros = 0x3030303030303030U;
    uint64_t upper = spread_digits(n / e8 % e8), lower = spread_digits(n % e8);
    uint64_t characters[] = {upper | zeros, lower | zeros};
    text[0] = (char)('0' + n / e8 / e8);
    memcpy(text + 1, characters, sizeof characters);
    if (lower)
        return MOST_DIGITS - __builtin_clzll(lower) / 8;
    return upper ? MOST_DIGITS - 8 - __builtin_clzll(upper) / 8 : 1;
}

static char *write_exponent(int exponent, char *at)
{
    int size = exponent < 0 ? -exponent : exponent;
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    if (size >= 100)
        *at++ = (char)('0' + size / 100);
    *at++ = (char)('0' + size / 10 % 10);
    *at++ = (char)('0' + size % 10);
    return at;
}

static char *write_positive(double value, char *at)
{
    int exponent;
    uint64_t n = shortest_digits(value, &exponent);
    const uint64_t least = 10000000000000000U;
    for (exponent += MOST_DIGITS - 1; n < least / 10; n *= 10)
        exponent--;
    exponent -= n < least;
    n *= n < least ? 10 : 1;

    if (exponent < 0 && exponent >= -4) {
        memcpy(at, "0.000", sizeof "0.000");
        at += 1 - exponent;
        return at + write_digits(n, at);
    }
    bool is_plain = exponent >= 0 && exponent < MOST_DIGITS - 1;
    int count = write_digits(n, at + 1), n_whole = is_plain ? exponent + 1 : 1;
    char carried = '.';
    for (int i = n_whole; i >= 0; i--) {
        char digit = at[i];
        at[i] = carried;
        carried = digit;
    }
    at += count > n_whole ? count + 1 : n_whole;
    return is_plain ? at : write_exponent(exponent, at);
}

size_t mdn_format_number(double value, char text[MDN_NUMBER_SIZE])
{
    pthread_once(&powers_once, tabulate_powers);
    text[0] = '-';
    char *at = text + (signbit(value) && !isnan(value));
    if (isfinite(value) && value != 0)
        at = write_positive(fabs(value), at);
    else
        at = stpcpy(at, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
    *at = '\0';
    return (size_t)(at - text);
}
