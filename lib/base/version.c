#include "mdn/status.h"

const char *mdn_version(void)
{
    return MDN_VERSION;
}
