"""Written by training/train.py. A sentence scores the sum of its features' weights.

A line gives a weight, in hundredths of a logit, and features that have it. Capitals name a
class in `word_lists`. `A B` is A before B, and `A & B` is both anywhere in the sentence.
"""

WEIGHTS = {
    "user": """\
+160 LIVE-ed WITH
+150 a lasting change
+135 , THIS
+125 USE word
+120 a norm for a named thing
+115 WITH name | a wide scope | opens THE PROJECT | talk of rules
+105 a limit
+95 ONLY REQUIRE-s
+90 opens THIS PROJECT
+85 MEANT | NOT REQUIRE
+80 IN name | an order on how to work | opens WE
+75 REQUIRE-s code | THIS PROJECT | message of 1
+70 'configure' | 'database' | PREFER word | REQUIRE-s | RUN-ing | USE & FOR
+65 'backend' | 'dependency' | 'env' | , NOT | NOT & REQUIRE | PLACE | TOOL-s | a taste
+65 name PLACE | opens PREFER
+60 'library' | 'tag' | HAVE TO | TOOL WITH
+55 'windows' | GIT-s | LIVE-s | PLACE TOOL | TOOL , | TOOL FOR
+50 'model' | 'port' | DOC-s IN | EVERY GIT | IS LIVE-ed | PROJECT IS | opens THE PLACE
+50 word-ed CODE-s
+45 'config' | 'every' | 'server' | 'so' | A NORM | ALWAYS EDIT | ASIDE-s | IN CODE | LIVE
+45 NOT & WITH | RUN code | RUN-s | TOOL | opens word-s IS
+40 'myself' | 'run' | 'use' | , ALWAYS | CHANGED-ed | CODE-s | I & USUALLY | INSTEAD word-ing
+40 NORM NORM | PLACE PLACE | PROJECT | REQUIRE IN | RUN | RUN-ing word | TEST-s | THIS TOOL
+40 TO RUN | USE | USUALLY | WE DECIDE | a ban | word-s DO
+35 'changelog' | 'environment' | 'lowercase' | 'schema' | , WE | ALWAYS LOOK | ASIDE THIS
+35 CHANGED-ed TO | CODE ALWAYS | DECIDE TO | GIT word-s | HAVE IT | IS IN | LIVE-ed | NEED-s A
+35 PLACE CODE-s | PLACE word | PREFER | THIS name | USE-ing path | WE CHANGED-ed | WE IS
+35 WITH code | a contrast | opens WE EDIT-ed
+30 'ever' | 'in' | 'must' | 'our' | 'provider' | 'release' | A GIT | A name | ALWAYS USE
+30 ALWAYS WANT | ASIDE THE | BE EDIT-ing | EVERY CODE | GIT word | NEED-s | NOT & LIVE | NOT LIVE
+30 PREFER word-ing | REQUIRE word | RUN-s IN | THE RUN | TOOL word | WANT EVERY | WANT word
+30 WE & DECIDE | WE & USUALLY | name ONLY | opens IN | opens KEEP
+25 'backwards' | 'before' | 'cli' | 'dev' | 'mock' | ALWAYS & RUN | EVERY & CODE | EVERY & USUALLY
+25 EVERY TEST | FOR word | IN word-s | KEEP-ed | LIVE word | NOT & BE | NOT USE | ORDER EVERY
+25 PLACE THE | POINTER GIT | PROJECT SHOULD | REQUIRE | TEST-s NEED | TEST-s SHOULD | THE NORM
+25 TO BE | TO TEST | USE & TO | WANT word-s | WE ONLY | WHEN code | YOU word | name SHOULD
+25 name TOOL | opens ALWAYS | opens GIT word | opens TEST-s | word PROJECT | word TOOL-s
+25 word-ing IN
+20 'api' | 'are' | 'by' | 'compatibility' | 'deploy' | 'everything' | 'live' | 'not' | 'ones'
+20 'package' | 'stick' | 'stop' | 'support' | , EVERY | , TASK | A RUN | ALL & USE | ALWAYS & BE
+20 ALWAYS & CODE | ALWAYS & PLACE | ALWAYS & USE | ASIDE | BECAUSE THE | CAN RUN | EDIT MAYBE
+20 EDIT-ing word-s | EDIT-s IT | EVERY & ORDER | EVERY EDIT | FOR A | GIT | GIT IS | I & LIVE
+20 IS EDIT-ing | JUST word-ed | KEEP-ed name | MAYBE YOU | NEED word | NORM THIS | NOT | NOT HAVE
+20 NOT word-ed | ONLY & IS | RUN word | THE PROJECT | TOOL IN | USE & ALL | USE & ALWAYS
+20 USE & CHANGED | USE & PLEASE | USE & PROJECT | USE FOR | USE-ing | USE-s code | WE & TOOL
+20 WE LIVE | WHEN USUALLY | YOU | name word-s | opens CODE-s | opens EDIT MAYBE | opens FOR word
+20 opens IN PLACE | opens PREFER word | opens WE word | opens YOU NEED | word-s name
+15 'avoid' | 'btw' | 'code' | 'drop' | 'markdown' | 'replace' | 'you' | 8-15 words | A TOOL
+15 ALWAYS & A | ALWAYS & EDIT | ALWAYS & TOOL | ALWAYS KEEP | AND DOC | BE path | CAN WE
+15 CHAT LET | CODE-s TO | EDIT-ing A | EVERY & GIT | FAIL-ing TASK | I WANT | IF A | IN TEST-s
+15 IS | IS KEEP-ed | IS WHEN | IS name | NOT & PLACE | NOT & PLEASE | NOT IN | NOT word-s
+15 OF FAIL-ing | ORDER | PROJECT HAVE | SHOULD & DOC | TEST-s BECAUSE | THE PLACE | THIS PLACE
+15 TO path | TOOL-s CODE | USE code | WE & IS | WE & PREFER | WE & WILL | WHEN EDIT-ing
+15 WHEN word-ing | WITH | code IS | code word | introduces | name | name DO | opens GIT
+15 opens USE word | opens path | word GIT-s | word REQUIRE-s | word-s A | word-s CAN
-15 'both' | 'but' | 'continue' | 'define' | 'did' | 'directory' | 'it' | 'made' | 'page'
-15 'should' | 'some' | 'still' | 'string' | , IF | , WOULD | ALL & CHAT | ALL THE | ASK I
-15 CHAT word | DO IT | DO THE | EDIT-ed code | EDIT-s THE | FAIL | GO GO | GO TO | IF word
-15 IT SHOULD | IT WORK-s | KEEP-s word | OF IT | ORDER word | ORDER word-ing | SHOULD
-15 SHOULD & SHOW | SHOW-s | TASK word | TASK-s , | TEST , | THE CODE-s | THE NOW | THE TASK-s
-15 THIS FAIL | TO REQUIRE | USE & DO | USE & MAYBE | WAS | WE & IF | WILL LOOK | WITH PLACE
-15 WORK , | WORK-ed | WOULD WE | code AND | name THE | number | opens EDIT-ed | opens FOR THE
-15 opens I CAN | opens IF | opens LOOK THE | opens THE TOOL | opens THIS CODE | opens USE THE
-15 opens WE USE | opens name | opens name word | opens word word | opens word-s IN | path ,
-15 what we do | word word-ed | word-ed word
-20 'below' | 'move' | 'proceed' | 'question' | 'standard' | 'step' | 'well' | ALWAYS & SCREEN
-20 AND ASK | CAN LOOK | CODE NOW | GIT number | I & IF | I EDIT-ed | IS THERE | MAYBE-ing
-20 NOW word-s | SCREEN SHOULD | SHOULD EDIT | SHOULD WE | SHOW-ing word | TASK AND | TEST-s WORK
-20 THE FIX | THE GO | WORK-ing | WORK-s | YOU WANT | opens TASK | opens THERE | opens THERE IS
-20 opens WE DO | word IT | word-ed word-s
-25 'good' | 'help' | 'here' | 'into' | 'look' | 'name' | 'plan' | 'see' | 'view' | 'whether'
-25 4-7 words | AND MAYBE | ASK THE | FIX-ed | I & SCREEN | I TO | I word-ed | IS GO | LOOK
-25 NOT LOOK | PLEASE word | THIS word | opens INSTEAD | opens WANT | word LOOK | word NORM
-25 word-ing THIS
-30 'button' | 'class' | 'first' | 'option' | 'phase' | 'problem' | , , | , NOW | , number
-30 FAIL IN | FIX THE | I & FOR | NOW | SHOULD & SCREEN | SHOW-ed | THIS TASK | opens ASK IS
-30 opens IN THE | opens THE SCREEN | opens WOULD | opens path , | word-s ONLY
-35 'error' | 'fix' | 'once' | , TO | EDIT EVERY | OF USE-ing | PLACE AND | TASK | TO FIX | WANT A
-35 WAS THE | opens EDIT THE | opens WE IS | opens name ,
-40 'done' | 'tool' | , EDIT | DO YOU | IS NOW | WE USE
-45 'delete' | 'now' | 'or' | 'what' | DO THIS | FIX | IF THE | IF YOU | LOOK IN | message of 4-7
-45 opens ASK DO | word-ed ,
-50 'how' | IF WE | THE TASK | a request
-55 list item | opens IT | opens SHOULD | opens USE | word-ed TO | word-ing TO
-60 , LOOK | 2-3 words | IF | THE POINTER | WOULD BE | word ALL
-65 'if' | FOR THE | opens code ,
-70 EDIT THIS
-75 THE SCREEN
-80 path word-s
-85 'show' | opens ASK
-100 SCREEN
-115 'command'
-120 message of 8+
-125 opens IS
-145 opens LOOK
-155 question
-180 opens CAN YOU
-360 any sentence
""",
    "assistant": """\
+130 LIVE-ed WITH
+120 REQUIRE-s code
+115 a limit
+105 MEANT
+100 IN name | WITH name
+90 a norm for a named thing | talk of rules
+85 , THIS | REQUIRE-s | USE word | name PLACE
+80 'database' | ONLY REQUIRE-s | a lasting change
+70 'tag' | ASIDE-s | PLACE | opens THIS PROJECT
+65 opens THE PROJECT
+60 NOT REQUIRE | THIS PROJECT | name DO
+55 word-ed CODE-s
+50 'model' | 'not' | EVERY GIT | LIVE-s | RUN-s | USE & FOR
+45 'backend' | 'config' | 'configure' | 'environment' | 'server' | RUN-ing | TOOL | TOOL ,
+45 TOOL-s
+40 'dependency' | 'env' | , ALWAYS | HAVE TO | NOT & REQUIRE | PREFER word | TOOL REQUIRE-s
+40 TOOL WITH | a ban | message of 1
+35 'our' | 'port' | 'run' | 'so' | 'windows' | , NOT | A name | EVERY TEST | GIT word
+35 INSTEAD word-ing | NOT & PLACE | PLACE TOOL | THE NORM | TOOL FOR | TOOL word | USE-s code
+35 WHEN code | a taste | opens FOR word | opens PREFER | opens THE PLACE | opens WE
+30 'every' | 'in' | 'library' | 'must' | A GIT | A NORM | ALWAYS EDIT | CODE ALWAYS | DO NOT
+30 DOC-s IN | GIT-s | IN CODE | IS LIVE-ed | NOT & WITH | ONLY & IS | PLACE CODE-s | RUN code
+30 THIS name | name TOOL | opens IN | opens PLACE | opens word-s IS
+25 'api' | 'myself' | 'provider' | 'release' | 'support' | , EVERY | , TASK | GIT word-s
+25 I & USUALLY | IS IN | LIVE word | NEED-s A | NOT | NOT word-ed | ORDER EVERY | PLACE PLACE
+25 PLACE THE | PLACE word | PROJECT IS | REQUIRE IN | RUN | RUN-s IN | THE RUN | THIS TOOL
+25 TO WORK | WE DECIDE | WHEN EDIT-ing | WITH code | name ONLY | name SHOULD | name word-s
+25 word-s DO
+20 'before' | 'changelog' | 'cli' | 'ever' | 'explicitly' | 'lowercase' | 'mock' | 'ones'
+20 'schema' | , word-ed | ALWAYS & PLACE | ALWAYS & RUN | ALWAYS LOOK | ALWAYS USE | ALWAYS WANT
+20 ASIDE | ASIDE THE | BE EDIT-ing | CHANGED-ed TO | CODE-s | DECIDE TO | EVERY & CODE
+20 EVERY CODE | FOR word | GIT | GIT IS | HAVE IT | LIVE | NEED word | NOT & RUN | NOT LIVE
+20 NOT USE | ONLY & THE | PROJECT | REQUIRE | REQUIRE word | REQUIRE-s A | RUN word | RUN-ing word
+20 THIS PLACE | TO path | USE-ing path | USE-s | USUALLY | WANT EVERY | WANT word | WE & DECIDE
+20 WE CHANGED-ed | WE IS | code IS | code word | number , | opens PLACE word | opens WE EDIT-ed
+20 opens name
+15 'are' | 'backwards' | 'everything' | 'only' | 'stick' | 'use' | 'where' | , EDIT-ing | , WE
+15 , word | 8-15 words | A RUN | A TOOL | ALWAYS & BE | ALWAYS & TOOL | ALWAYS & USE | ASIDE THIS
+15 CODE-s , | EDIT-ing A | EDIT-s IT | EVERY & ORDER | EVERY & USUALLY | IN | IN POINTER | IN RUN
+15 IN word-s | IS | KEEP-ed | KEEP-ed name | LIVE-ed | MAYBE YOU | NEED-s | NORM NORM | NOT & IN
+15 NOT & LIVE | NOT RUN | ONLY | ONLY & TOOL | ONLY word-s | ORDER | POINTER GIT | PREFER word-ing
+15 PROJECT SHOULD | TEST-s | TEST-s NEED | TEST-s SHOULD | TO TEST | USE | USE & ALWAYS
+15 USE & PROJECT | WANT word-s | WE & USUALLY | WHEN word-ing | WILL ALWAYS | WITH word-s
+15 a contrast | code word-ing | name | name WE | opens CODE-s | opens GIT word | opens IN PLACE
+15 opens KEEP | opens PREFER word | opens TEST-s | opens name name | word PROJECT | word-ing IN
+15 word-s CAN | word-s name
-15 'below' | 'both' | 'but' | 'color' | 'first' | 'here' | 'look' | 'made' | 'method' | 'proceed'
-15 'question' | 'standard' | 'step' | 'still' | 'string' | 'successfully' | 'view' | 'was' | , ,
-15 , EDIT | ALWAYS & SCREEN | AND MAYBE | CAN LOOK | CHAT word | CODE NOW | EDIT-ed word
-15 EDIT-s THE | I & IF | IS GO | IT SHOULD | IT WAS | KEEP-s word | MAYBE-ing | NOT LOOK
-15 NOW word-s | PLEASE word | SHOULD EDIT | SHOULD WE | SHOW-ing word | SHOW-s | TASK-s
-15 TEST-s WORK | THE FIX | THE word-ed | THIS word | WORK-s | message of 4-7 | opens EDIT-ed word
-15 opens INSTEAD | opens POINTER | opens TASK | opens THERE | opens THERE IS | opens WE USE
-15 opens word-s IN | word A | word IT | word-ed CODE | word-ed word | word-ed word-s
-15 word-ing THIS | word-s word-ing
-20 'button' | 'good' | 'name' | 'phase' | 'plan' | 'whether' | , ALL | , NOW | ASK THE
-20 EDIT EVERY | FAIL IN | FIX THE | GIT number | I & SCREEN | I EDIT-ed | I TO | I word-ed
-20 NEED-ed | SHOULD & SCREEN | SHOW-ed | TASK AND | TASK word | TEST , | WILL LOOK | WORK ,
-20 an order on how to work | code , | message asks | opens ASK IS | opens EDIT THE | opens IN THE
-20 opens WANT | opens WE IS | word LOOK | word NORM
-25 'done' | 'help' | 'option' | 'problem' | 'see' | 4-7 words | DO THIS | DO YOU | EDIT-ed code
-25 I & FOR | OF USE-ing | PLACE AND | POINTER number | THE GO | THIS TASK | WANT A | WAS
-25 YOU WANT | opens EDIT-ed | opens THE SCREEN | opens WOULD | opens name , | opens path ,
-25 word TASK | word-ed , | word-s ONLY
-30 'class' | 'delete' | 'tool' | , TO | LOOK IN | NOW | TO FIX | WAS THE | WE USE | opens ASK DO
-30 opens IF
-35 'error' | 'fix' | 'once' | IF THE | IF WE | opens SHOULD | opens USE
-40 'how' | , LOOK | , number | FIX | IF | LOOK | a request | introduces | opens IT | word ALL
-45 EDIT THIS | IF YOU | IS NOW | THE POINTER | THE TASK | WOULD BE | word-ing TO
-50 'what' | SCREEN
-55 'if' | 'now' | FOR THE | opens ASK
-60 'or' | 'show' | 2-3 words | THE SCREEN | what we do
-70 word-ed TO
-80 opens IS | opens code , | path word-s
-95 list item | opens LOOK
-100 'command' | message of 8+
-115 opens CAN YOU | question
-315 any sentence
""",
}
