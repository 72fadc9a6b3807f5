#include "base/number.h"

#include <locale.h>
#include <stdio.h>

size_t mdn_format_number(double value, char text[MDN_NUMBER_SIZE])
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(plain);
    int length = 0;
    double back;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(text, MDN_NUMBER_SIZE, "%.*g", digits, value);
        if (mdn_parse_number(text, text + length, '.', &back) != text && back == value)
            break;
    }
    uselocale(before);
    freelocale(plain);
    return (size_t)length;
}
