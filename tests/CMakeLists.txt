add_subdirectory(support)
lazzi_add_folders(tests/common)
lazzi_add_folders(tests/services)
