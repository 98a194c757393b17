# A script that writes OUTPUT, a C file which holds the bytes of INPUT as NAME and NAME_size.
file(READ "${INPUT}" digits HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${digits}")
file(WRITE "${OUTPUT}" "const unsigned char ${NAME}[] = {\n${bytes}};\n"
                       "const unsigned ${NAME}_size = sizeof ${NAME};\n")
