# Writes the man page and the bash completion into the working directory, from what `inlay --help`
# and each `inlay COMMAND --help` print. Help has semicolons and brackets, so it is never a list.
cmake_minimum_required(VERSION 3.21)

function(read_help result)
  execute_process(COMMAND ${INLAY} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${help}" PARENT_SCOPE)
endfunction()

# The first group of a pattern that the help must hold.
function(find_part result pattern help)
  if(NOT help MATCHES "${pattern}")
    message(FATAL_ERROR "nothing matches '${pattern}' in this help:\n${help}")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(escape_roff result text)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(manual_section result command help)
  escape_roff(help "${help}")
  find_part(summary "^inlay [^:]+: ([^\n]+)" "${help}")
  find_part(usage "\nusage: ([^\n]+(\n [^\n]+)*)" "${help}")
  find_part(options "\nusage: [^\n]+\n(.*)\nExamples?:\n" "${help}")
  find_part(examples "\nExamples?:((\n  [^\n]+)+)" "${help}")
  string(REGEX REPLACE "\n +" " " usage "${usage}")
  string(REGEX REPLACE "^( [^\n]+\n)+" "" options "${options}")
  string(REGEX REPLACE "\n   +" " " options "${options}")
  # An option ends at a wide gap or, if it fills its column, before the first word in lower case.
  set(word "[^ \n]+")
  string(REGEX REPLACE "\n  (${word}( ${word})*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&"
         options "${options}")
  string(REGEX REPLACE "\n  (${word}( [^a-z \n][^ \n]*)*) " "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&"
         options "${options}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" options "${options}")
  string(STRIP "${options}" options)
  string(CONCAT section ".SS \"inlay ${command}: ${summary}\"\n\\fB${usage}\\fR\n${options}\n"
                        ".PP\nExample:\n.EX${examples}\n.EE\n")
  set(${result} "${section}" PARENT_SCOPE)
endfunction()

# Arms of a case statement on COMMAND:PREVIOUS_WORD, each giving the words that may follow.
function(completion_arms result command help)
  set(arms "")
  string(REGEX MATCHALL "--[a-z-]+ [a-z]+(\\|[a-z]+)+" choices "${help}")
  foreach(choice IN LISTS choices)
    string(REGEX REPLACE "^([^ ]+) (.*)" "${command}:\\1) values='\\2'" arm "${choice}")
    string(REPLACE "|" " " arm "${arm}")
    string(APPEND arms "    ${arm} ;;\n")
  endforeach()
  string(REGEX MATCHALL "\n  -[-A-Za-z]+( [A-Z]+)?(, -[-A-Za-z]+( [A-Z]+)?)*" terms "${help}")
  string(REGEX MATCHALL " --?[A-Za-z][-a-z]*" options "${terms}")
  list(JOIN options "" options)
  string(APPEND arms "    ${command}:*) options='--help${options}' ;;\n")
  set(${result} "${arms}" PARENT_SCOPE)
endfunction()

read_help(overview)
find_part(TARGETS "\nTargets: ([^\n]+)" "${overview}")
find_part(EXIT_STATUS "\nExit status: ([^\n]+)" "${overview}")
find_part(table "\nCommands:((\n  [^\n]+)+)" "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${table}")
list(TRANSFORM commands STRIP)
list(JOIN commands " " COMMAND_WORDS)
string(REPLACE "," "" TARGET_WORDS "${TARGETS}")

execute_process(COMMAND ${INLAY} explain OUTPUT_VARIABLE rules COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n *[a-z]+(-[a-z]+)+" rules "\n${rules}")
list(TRANSFORM rules STRIP)
list(JOIN rules " " RULE_WORDS)

foreach(command IN LISTS commands)
  read_help(help ${command})
  manual_section(section ${command} "${help}")
  completion_arms(arms ${command} "${help}")
  string(APPEND SECTIONS "${section}")
  string(APPEND ARMS "${arms}")
endforeach()

foreach(file inlay.1 inlay.bash)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file}.in ${file} @ONLY)
  file(TOUCH ${file}) # newer than the command, even if the help is the same
endforeach()
