# A wheel cannot hold symbolic links, so the library goes in once, under the name that Python loads.
install(PROGRAMS $<TARGET_FILE:mdn> DESTINATION mdn RENAME libmdn.so COMPONENT python)
