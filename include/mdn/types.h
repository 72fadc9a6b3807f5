/* The handles and enumerations that the other headers share. */
#ifndef MDN_TYPES_H
#define MDN_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define MDN_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define MDN_BEGIN_DECLS extern "C" {
#define MDN_END_DECLS }
#else
#define MDN_BEGIN_DECLS
#define MDN_END_DECLS
#endif

typedef struct mdn_dataset mdn_dataset;
typedef struct mdn_distribution mdn_distribution;
typedef struct mdn_model mdn_model;
typedef struct mdn_optimizer mdn_optimizer;
typedef struct mdn_options mdn_options;
typedef struct mdn_reader mdn_reader;
typedef struct mdn_scores mdn_scores;
typedef struct mdn_trainer mdn_trainer;
typedef struct mdn_writer mdn_writer;

/** The element type of a strided array. Strides are counted in bytes, as in NumPy. */
typedef enum mdn_type { MDN_F32 = 0, MDN_F64 = 1 } mdn_type;

/** What a column holds. Dates are Unix seconds; categories are the codes of their levels. */
typedef enum mdn_kind { MDN_NUMBER = 0, MDN_CATEGORY = 1, MDN_DATE = 2 } mdn_kind;

/** Whether the targets are independent within one component of a mixture. */
typedef enum mdn_covariance { MDN_DIAGONAL = 0, MDN_FULL = 1 } mdn_covariance;

#endif
