/* The model file, which is safetensors. docs/file-format.md describes it. */
#ifndef MDN_FILE_H
#define MDN_FILE_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/** Saves atomically: on failure, a file already at `path` stays as it was. */
MDN_API mdn_status mdn_model_save(const mdn_model *model, const char *path);

/** A file that is damaged, foreign or of a newer format is MDN_ERR_FORMAT. */
MDN_API mdn_status mdn_model_load(const char *path, mdn_model **out);

/** Writes the file's bytes and sets `*size` to their count. A `capacity` of 0 only counts. */
MDN_API mdn_status mdn_model_save_memory(const mdn_model *model, void *bytes, size_t capacity,
                                         size_t *size);
MDN_API mdn_status mdn_model_load_memory(const void *bytes, size_t size, mdn_model **out);

/**
 * Writes what the model is as JSON text: its columns, members, options and history. `*size` counts
 * the bytes with the closing NUL. A `capacity` of 0 only counts.
 */
MDN_API mdn_status mdn_model_info(const mdn_model *model, char *json, size_t capacity,
                                  size_t *size);

/**
 * Makes a model from a PyTorch state dict saved as safetensors. `description` is a JSON object that
 * says what the tensors do not: column names, scaling constants, activation and scale function;
 * docs/file-format.md lists its keys. A fault in it is MDN_ERR_ARGUMENT. A missing, misshapen or
 * unused tensor is MDN_ERR_FORMAT.
 */
MDN_API mdn_status mdn_model_import(const char *path, const char *description, mdn_model **out);

MDN_END_DECLS

#endif
