lazzi_library()
