# in-table.sh NAME: each row of rows.txt is in that instruction set's table, blanks apart.
cat "$INLAY_SOURCE/src/isa/$1/table/"*.txt | tr -d ' ' > table.txt
! grep -v '^#' rows.txt | tr -d ' ' | grep -vxFf table.txt
