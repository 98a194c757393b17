# Turns one of clvet's help texts into roff. `kind` says which: the commands as a "list" or as bare
# "names", one command's "help", or the "rules".

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/…/, "...", text)
    return "\\&" text
}

# A term and its meaning, which `gap` keeps apart.
function entry(line, gap) {
    sub(/^ +/, "", line)
    match(line, gap)
    print ".TP\n\\fB" roff(substr(line, 1, RSTART - 1)) "\\fR"
    print roff(substr(line, RSTART + RLENGTH))
}

kind == "names" && /^  [a-z]/ { print $1 }
kind == "list" && /^  [a-z]/ || kind == "rules" && /^[a-z]/ { entry($0, " +") }
kind != "help" || /^(Options:$|  -h, --help )/ { next }

/^$/ { next }
/^  -/ { entry($0, "  +"); next }
{
    if (has_text)
        print ".PP"
    print /:$/ ? "\\fI" roff($0) "\\fR" : roff($0)
    has_text = 1
}
