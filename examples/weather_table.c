/*
 * weather_table [ROWS] writes a made-up table of hourly weather as CSV. Its apparent temperature is
 * the wind chill in the cold, the heat index in the heat, and otherwise the temperature itself.
 */
#include "example.h"

/* The North American index of 2001, in degrees Celsius and km/h. */
static double wind_chill(double t, double wind)
{
    return 13.12 + 0.6215 * t + (0.3965 * t - 11.37) * pow(wind, 0.16);
}

/*
 * Rothfusz's regression with its two adjustments, in degrees Fahrenheit and percent, from
 * https://www.wpc.ncep.noaa.gov/html/heatindex_equation.shtml
 */
static double heat_index(double t, double rh)
{
    double index = -42.379 + 2.04901523 * t + 10.14333127 * rh - 0.22475541 * t * rh -
                   0.00683783 * t * t - 0.05481717 * rh * rh + 0.00122874 * t * t * rh +
                   0.00085282 * t * rh * rh - 0.00000199 * t * t * rh * rh;
    if (rh < 13 && t <= 112)
        index -= (13 - rh) / 4 * sqrt((17 - fabs(t - 95)) / 17);
    if (rh > 85 && t <= 87)
        index += (rh - 85) / 10 * (87 - t) / 5;
    return index;
}

static double apparent_temperature(double t, double humidity, double wind)
{
    double fahrenheit = 1.8 * t + 32;
    if (t <= 10 && wind > 4.8)
        return wind_chill(t, wind);
    if (fahrenheit >= 80)
        return (heat_index(fahrenheit, 100 * humidity) - 32) / 1.8;
    return t;
}

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static void print_hour(long hour)
{
    double season = -cos(2 * M_PI * hour / (24 * 365.25)), day = -cos(2 * M_PI * (hour - 3) / 24);
    double t = normal(12 + 11 * season + 4 * day, 3.5);
    double humidity = clamp(normal(0.72 - 0.1 * season - 0.15 * day, 0.11), 0.1, 1);
    double wind = hypot(normal(0, 9), normal(0, 9));
    double bearing = floor(uniform(0, 360));
    double visibility = clamp(normal(24 - 18 * humidity, 3), 0, 16.1);
    double pressure = normal(1017 - 2 * season - 0.15 * wind, 7);

    /* The gusts that people feel differ from the mean wind that is recorded. */
    double felt_wind = wind * exp(normal(0, 0.1));
    printf("%.2f,%.2f,%.2f,%.0f,%.1f,%.1f,%.2f\n", t, humidity, wind, bearing, visibility, pressure,
           apparent_temperature(t, humidity, felt_wind));
}

int main(int argc, char **argv)
{
    long n_rows = argc > 1 ? strtol(argv[1], NULL, 10) : 3L * 365 * 24;
    srand48(1);
    puts("temperature,humidity,wind_speed,wind_bearing,visibility,pressure,apparent_temperature");
    for (long hour = 0; hour < n_rows; hour++)
        print_hour(hour);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
