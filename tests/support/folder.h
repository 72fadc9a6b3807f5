/* A cmocka group's setup and teardown, for tests that make files in the current folder. */
#ifndef MDN_TESTS_FOLDER_H
#define MDN_TESTS_FOLDER_H

int enter_scratch_folder(void **state);

/* Removes that folder and what is in it. */
int leave_scratch_folder(void **state);

#endif
