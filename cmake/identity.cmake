# A script: writes OUTPUT, the C file that defines `lz_build_identity` (see bus/identity.h), from
# the engine's sources under ROOT.
file(GLOB_RECURSE files RELATIVE "${ROOT}"
    "${ROOT}/common/*.[ch]" "${ROOT}/services/*.[ch]" "${ROOT}/common/story/library/*")
set(digests "")
foreach(file IN LISTS files)
    file(SHA256 "${ROOT}/${file}" digest)
    string(APPEND digests "${digest}")
endforeach()
string(SHA256 identity "${digests}")
string(SUBSTRING "${identity}" 0 32 identity)
file(WRITE "${OUTPUT}" "#include \"bus/identity.h\"

const char *lz_build_identity(void)
{
    return \"${identity}\";
}
")
