"""Written by training/train.py. A sentence scores the sum of its features' weights.

A line gives a weight, in hundredths of a logit, and features that have it. Capitals name a
class in `word_classes`. `A B` is A before B, and `A & B` is both anywhere in the sentence.
"""

WEIGHTS = {
    "user": """\
+160 LIVE-ed WITH
+150 a lasting change
+135 , THIS
+125 USE word
+120 a norm for a named thing | opens THE PROJECT
+115 WITH name | a wide scope
+110 talk of rules
+105 a limit
+95 ONLY REQUIRE-s
+90 opens THIS PROJECT
+85 MEANT | NOT REQUIRE
+80 IN name | an order on how to work
+75 REQUIRE-s code | THIS PROJECT | message of 1 | opens WE
+70 'configure' | 'database' | PREFER word | REQUIRE-s | RUN-ing | USE & FOR | a taste
+65 'backend' | 'dependency' | 'env' | , NOT | NOT & REQUIRE | PLACE | TOOL-s | name PLACE
+65 opens PREFER
+60 'library' | 'tag' | HAVE TO | TOOL FOR | TOOL WITH
+55 'windows' | GIT-s | LIVE-s | PLACE TOOL | TOOL ,
+50 'model' | 'port' | DOC-s IN | EVERY GIT | IS LIVE-ed | PROJECT IS | opens THE PLACE
+50 word-ed CODE-s
+45 'config' | 'every' | 'server' | 'so' | A NORM | ALWAYS EDIT | ASIDE-s | IN CODE | LIVE
+45 NOT & WITH | RUN code | RUN-s | TOOL | opens word-s IS
+40 'myself' | 'run' | 'use' | , ALWAYS | CHANGED-ed | CODE-s | GIT word-s | I & USUALLY
+40 INSTEAD word-ing | NORM NORM | PLACE PLACE | PROJECT | REQUIRE IN | RUN | RUN-ing word | TEST-s
+40 THIS TOOL | TO RUN | USE | USUALLY | WE DECIDE | word-s DO
+35 'changelog' | 'environment' | 'ever' | 'lowercase' | 'schema' | , WE | ALWAYS LOOK | ASIDE THIS
+35 CHANGED-ed TO | CODE ALWAYS | DECIDE TO | HAVE IT | IS IN | NEED-s A | PLACE CODE-s
+35 PLACE word | PREFER | THIS name | USE-ing path | WE CHANGED-ed | WE IS | WITH code | a ban
+35 a contrast | opens WE EDIT-ed
+30 'in' | 'must' | 'our' | 'provider' | 'release' | A GIT | A name | ALWAYS USE | ALWAYS WANT
+30 ASIDE THE | BE EDIT-ing | EVERY CODE | GIT word | LIVE-ed | NEED-s | NOT & LIVE | NOT LIVE
+30 PREFER word-ing | REQUIRE | REQUIRE word | RUN-s IN | TOOL word | WANT EVERY | WANT word
+30 WE & DECIDE | WE & USUALLY | name ONLY | opens IN | opens KEEP | word TOOL-s
+25 'backwards' | 'before' | 'cli' | 'dev' | 'mock' | ALWAYS & RUN | EVERY & CODE | EVERY & USUALLY
+25 EVERY TEST | FOR word | IN word-s | KEEP-ed | LIVE word | NOT & BE | ORDER EVERY | PLACE THE
+25 POINTER GIT | PROJECT SHOULD | TEST-s NEED | THE NORM | THE RUN | TO BE | TO TEST | USE & TO
+25 WE ONLY | WHEN code | YOU word | name SHOULD | name TOOL | opens ALWAYS | opens GIT word
+25 opens TEST-s | word PROJECT | word-ing IN
+20 'api' | 'are' | 'by' | 'compatibility' | 'deploy' | 'everything' | 'live' | 'not' | 'ones'
+20 'package' | 'stick' | 'stop' | 'support' | , EVERY | , TASK | A RUN | ALL & USE | ALWAYS & BE
+20 ALWAYS & CODE | ALWAYS & PLACE | ALWAYS & USE | ASIDE | BE path | BECAUSE THE | CAN RUN
+20 EDIT MAYBE | EDIT-ing word-s | EVERY & ORDER | EVERY EDIT | FOR A | GIT | GIT IS | I & LIVE
+20 IS EDIT-ing | JUST word-ed | KEEP-ed name | MAYBE YOU | NEED word | NORM THIS | NOT | NOT HAVE
+20 NOT USE | NOT word-ed | ONLY & IS | RUN word | TEST-s SHOULD | THE PROJECT | TOOL IN
+20 USE & ALL | USE & ALWAYS | USE & CHANGED | USE & PLEASE | USE & PROJECT | USE FOR | USE-ing
+20 USE-s code | WANT word-s | WE & TOOL | WE LIVE | WHEN USUALLY | YOU | name word-s
+20 opens CODE-s | opens EDIT MAYBE | opens FOR word | opens IN PLACE | opens PREFER word
+20 opens WE word | opens YOU NEED | word-s name
+15 'avoid' | 'btw' | 'code' | 'drop' | 'markdown' | 'project' | 'replace' | 'without' | 'you'
+15 8-15 words | A TOOL | ALWAYS & A | ALWAYS & EDIT | ALWAYS & TOOL | ALWAYS KEEP | AND DOC
+15 CAN WE | CHAT LET | CODE-s , | CODE-s TO | EDIT-ing A | EDIT-s IT | EVERY & GIT | FAIL-ing TASK
+15 I & BE | I WANT | IF A | IN TEST-s | IS | IS KEEP-ed | IS WHEN | IS name | NOT & PLACE
+15 NOT & PLEASE | NOT IN | NOT word | NOT word-s | OF FAIL-ing | ORDER | PROJECT HAVE
+15 SHOULD & DOC | TEST-s BECAUSE | THE PLACE | THIS PLACE | TO path | TOOL-s CODE | USE & NOW
+15 USE code | USE name | WE & IS | WE & PREFER | WE & WILL | WHEN EDIT-ing | WHEN word-ing | WITH
+15 WITH RUN-ing | WITH word-s | code IS | code word | introduces | name | name DO | opens GIT
+15 opens USE word | opens WHEN YOU | opens path | word GIT-s | word REQUIRE-s | word-ing POINTER
+15 word-s A | word-s CAN
+10 'actually' | 'as' | 'automatically' | 'belong' | 'commit' | 'default' | 'explicitly' | 'no'
+10 'possible' | 'principle' | 'repository' | 'we' | , | , THE | , word | ALL & PROJECT
+10 ALWAYS & EVERY | ALWAYS & IN | ALWAYS & SHOULD | ALWAYS & WILL | ALWAYS & WITH | AND ALWAYS
+10 AND IF | AND LET | BE CHANGED-ed | BE word | BECAUSE | BECAUSE IT | CHANGED-ed , | EDIT-ing
+10 EDIT-s IS | EVERY & ALWAYS | EVERY & DOC | EVERY & USE | EVERY & WANT | GIT IN | GIT SHOULD
+10 GIT TO | HAVE TEST-s | IN | IN POINTER | INSTEAD A | IS CHAT | IS EDIT-ed | IS USE-ing
+10 IS word | IT INSTEAD | IT TO | KEEP word | KEEP-ing | LET I | LIVE IN | MAYBE THE | MUST
+10 MUST TO | NOT & IN | NOT & LET | NOT & OF | NOT & TOOL | NOT & USE | NOT & YOU | NOT DO | OF I
+10 ONLY & AND | ONLY & PROJECT | ONLY & THE | ONLY & TOOL | ONLY RUN | ORDER THE | PLACE RUN-s
+10 REQUIRE word-s | RUN WITH | RUN-ing THE | SHOULD & ALWAYS | SHOULD AND | SHOULD RUN
+10 SHOULD word | THE TOOL | THIS WHEN | TO HAVE | TO WORK | TOOL REQUIRE-s | USE & CHAT
+10 USE & EVERY | USE & NOT | USE & RUN | USE-ing name | WE | WE & OF | WE & WHEN | WE EDIT-ed
+10 WE NOT | WE PLACE | WHEN RUN-ing | WILL ALWAYS | WILL USE | WITH NOT | WITH THE | WITH quote
+10 WOULD INSTEAD | YOU LOOK | code WHEN | code word-ing | name FOR | name WE | opens IN word
+10 opens NOT word | opens PLACE word | opens name name | opens word IS | opens word-ed
+10 opens word-s SHOULD | path THIS | quote | word LIVE-ing | word-s
-10 'about' | 'always' | 'color' | 'debug' | 'doc' | 'header' | 'maybe' | 'method' | 'output'
-10 'pattern' | 'staging' | 'status' | 'successfully' | 'try' | 'until' | , CHAT | , GO | , JUST
-10 , path | A SCREEN | A number | ALL & A | ALL & IF | ALL & WOULD | ASK SHOULD | ASK WOULD
-10 CAN GO | CAN word | EDIT | EDIT-ed word | EDIT-s word | FIX THIS | FOR path | GIT THE | GO-ing
-10 I & LOOK | I & NOT | I & TASK | I & WHEN | I NEED | IF NOT | IS SHOW-ed | IS WORK-ing
-10 IT ALWAYS | IT WAS | IT WOULD | IT word-s | KEEP EVERY | KEEP-s , | LOOK AND | LOOK IT
-10 LOOK THIS | LOOK-ing word | NEED-ed | NOT & CODE | NOT & I | NOT & THIS | NOT & WOULD | OF code
-10 PLACE , | POINTER IN | POINTER name | POINTER number | REQUIRE IT | RUN THE | SHOULD & DO
-10 SHOULD & NOW | SHOW | TASK-s | TEST FOR | TEST THIS | TEST-s FOR | THE CHAT | THE POINTER-s
-10 THE word-ed | THIS CODE | THIS EDIT | TO A | TO LOOK | TO SHOW | TOOL AND | TOOL SHOULD
-10 WE & FIX | WE & LOOK | WE ALWAYS | WHEN THE | WITH number | YOU MAYBE | code , | code code
-10 link , | number , | opens DO YOU | opens EDIT IT | opens EDIT word | opens EDIT-ed word
-10 opens EVERY word | opens I HAVE | opens I WILL | opens INSTEAD OF | opens IS THERE
-10 opens IT word-s | opens SHOULD WE | opens WE HAVE | opens name THE | path TO | path number
-10 word TASK | word TO | word-ed CODE | word-s SCREEN | word-s word-ing
-15 'accept' | 'both' | 'but' | 'ci' | 'continue' | 'define' | 'did' | 'directory' | 'interface'
-15 'it' | 'made' | 'page' | 'right' | 'should' | 'some' | 'still' | 'string' | , ALL | , IF
-15 , WOULD | ALL & CHAT | ALL THE | ASK I | CHAT word | DO IT | DO THE | EDIT CODE-s
-15 EDIT-ed code | EDIT-s THE | FAIL | GO GO | GO TO | IF word | IT SHOULD | IT WORK-s
-15 KEEP-s word | LOOK A | NOT & LOOK | OF CHAT | OF IT | ORDER word | ORDER word-ing | POINTER-s
-15 SHOULD | SHOULD & SHOW | SHOULD & THERE | SHOW THE | SHOW-s | TASK word | TASK-s , | TEST ,
-15 THE CODE-s | THE EDIT | THE NOW | THE TASK-s | THIS FAIL | TO REQUIRE | USE & DO | USE & MAYBE
-15 WAS | WE & IF | WILL LOOK | WITH PLACE | WORK-ed | WOULD WE | code AND | name THE | number
-15 opens EDIT-ed | opens FOR THE | opens I CAN | opens IF | opens LOOK THE | opens THE TOOL
-15 opens THIS CODE | opens USE THE | opens WE USE | opens name | opens name word | opens word word
-15 opens word-s IN | path , | what we do | word A | word KEEP-s | word word-ed | word-ed word
-20 'below' | 'move' | 'proceed' | 'question' | 'standard' | 'step' | 'well' | ALWAYS & SCREEN
-20 AND ASK | CAN LOOK | CODE NOW | GIT number | I & IF | I EDIT-ed | IS THERE | MAYBE-ing
-20 NOW word-s | SCREEN SHOULD | SHOULD EDIT | SHOULD WE | SHOW-ing word | TASK AND | TEST-s WORK
-20 THE FIX | THE GO | WORK , | WORK-ing | WORK-s | YOU WANT | opens TASK | opens THERE
-20 opens THERE IS | opens WE DO | word IT | word-ed word-s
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
-365 any sentence
""",
    "assistant": """\
+130 LIVE-ed WITH
+115 REQUIRE-s code | a limit
+105 MEANT
+100 IN name | WITH name
+90 a norm for a named thing
+85 , THIS | REQUIRE-s | USE word | name PLACE | talk of rules
+80 'database' | ONLY REQUIRE-s | a lasting change
+70 'tag' | ASIDE-s | PLACE | opens THIS PROJECT
+65 opens THE PROJECT
+60 NOT REQUIRE | THIS PROJECT | name DO
+55 word-ed CODE-s
+50 'model' | 'not' | EVERY GIT | LIVE-s | RUN-s | USE & FOR
+45 'backend' | 'config' | 'configure' | 'environment' | 'server' | RUN-ing | TOOL | TOOL ,
+45 TOOL-s
+40 'dependency' | 'env' | HAVE TO | NOT & REQUIRE | PREFER word | TOOL REQUIRE-s | TOOL WITH
+40 a taste | message of 1
+35 'our' | 'port' | 'run' | 'so' | 'windows' | , ALWAYS | , NOT | A name | EVERY TEST
+35 INSTEAD word-ing | NOT & PLACE | PLACE TOOL | THE NORM | TOOL FOR | TOOL word | USE-s code
+35 WHEN code | a ban | opens FOR word | opens PREFER | opens THE PLACE | opens WE
+30 'every' | 'in' | 'library' | 'must' | A GIT | A NORM | ALWAYS EDIT | DO NOT | DOC-s IN
+30 GIT word | GIT-s | IN CODE | IS LIVE-ed | NOT & WITH | ONLY & IS | PLACE CODE-s | RUN code
+30 RUN-s IN | THIS name | name TOOL | opens IN | opens PLACE | opens word-s IS
+25 'api' | 'myself' | 'provider' | 'release' | 'support' | , EVERY | , TASK | CODE ALWAYS
+25 GIT word-s | I & USUALLY | IS IN | LIVE word | NEED-s A | NOT | NOT word-ed | ORDER EVERY
+25 PLACE PLACE | PLACE THE | PLACE word | PROJECT IS | REQUIRE IN | RUN | THE RUN | THIS TOOL
+25 TO WORK | WE DECIDE | WHEN EDIT-ing | WITH code | name ONLY | name SHOULD | name word-s
+25 word-s DO
+20 'before' | 'changelog' | 'cli' | 'ever' | 'explicitly' | 'lowercase' | 'mock' | 'ones'
+20 'schema' | , word-ed | ALWAYS & PLACE | ALWAYS & RUN | ALWAYS LOOK | ALWAYS USE | ALWAYS WANT
+20 ASIDE | ASIDE THE | BE EDIT-ing | CHANGED-ed TO | CODE-s | DECIDE TO | EVERY & CODE
+20 EVERY CODE | FOR word | GIT | GIT IS | HAVE IT | LIVE | NEED word | NOT & RUN | NOT LIVE
+20 ONLY & THE | PROJECT | REQUIRE | REQUIRE word | REQUIRE-s A | RUN word | RUN-ing word
+20 THIS PLACE | TO path | USE-ing path | USE-s | USUALLY | WANT EVERY | WANT word | WE & DECIDE
+20 WE CHANGED-ed | WE IS | code IS | code word | number , | opens PLACE word | opens WE EDIT-ed
+20 opens name
+15 'are' | 'backwards' | 'everything' | 'only' | 'principle' | 'stick' | 'use' | 'where'
+15 , EDIT-ing | , WE | , word | 8-15 words | A RUN | A TOOL | ALWAYS & BE | ALWAYS & TOOL
+15 ALWAYS & USE | ASIDE THIS | CODE-s , | EDIT-ing A | EDIT-s IT | EVERY & ORDER | EVERY & USUALLY
+15 EVERY EDIT | IN | IN POINTER | IN RUN | IN word-s | IS | IS EDIT-ed | KEEP-ed | KEEP-ed name
+15 LIVE-ed | MAYBE YOU | NEED-s | NORM NORM | NOT & IN | NOT & LIVE | NOT RUN | NOT USE | ONLY
+15 ONLY & AND | ONLY & TOOL | ONLY word-s | ORDER | POINTER GIT | PREFER word-ing | PROJECT SHOULD
+15 TEST-s | TEST-s NEED | TEST-s SHOULD | TO TEST | USE | USE & ALWAYS | USE & PROJECT
+15 WANT word-s | WE & USUALLY | WE ONLY | WHEN word-ing | WILL ALWAYS | WITH word-s | a contrast
+15 code word-ing | name | name WE | opens CODE-s | opens GIT word | opens IN PLACE | opens KEEP
+15 opens PREFER word | opens TEST-s | opens THE code | opens name name | word PROJECT
+15 word-ing IN | word-s CAN | word-s name
+10 'btw' | 'by' | 'compatibility' | 'deploy' | 'dev' | 'drop' | 'live' | 'markdown' | 'package'
+10 'project' | 'prs' | 'publish' | 'replace' | 'repository' | 'root' | 'stop' | 'without' | , THE
+10 , code | 16-31 words | ALL & USE | ALWAYS & A | ALWAYS & CODE | ALWAYS & EDIT | ALWAYS & IN
+10 ALWAYS & SHOULD | AND DOC | ASIDE-ed | BE path | BECAUSE THE | CAN WE | CHAT LET | CODE-s TO
+10 EDIT MAYBE | EDIT-ing | EDIT-ing word-s | EVERY & GIT | EVERY & TEST | FOR A | FOR name
+10 GIT TO | I & LIVE | I WANT | IF A | IN TEST-s | INSTEAD number | IS CHAT | IS EDIT-ing
+10 IS KEEP-ed | IS WHEN | IS name | IS word | IS word-ed | IT TO | JUST word-ed | KEEP-ed WITH
+10 LOOK-s IT | MUST BE | NORM THIS | NOT & BE | NOT & DO | NOT & PLEASE | NOT & TOOL | NOT HAVE
+10 NOT IN | OF FAIL-ing | ORDER THE | PLACE BECAUSE | PREFER | RUN WITH | RUN-s THE | SCREEN ,
+10 SHOULD & ALWAYS | SHOULD & DOC | THE PLACE | THIS WHEN | TO BE | TO RUN | TOOL DO | TOOL IN
+10 TOOL-s CODE | TOOL-s IS | USE & ALL | USE & CHANGED | USE & PLEASE | USE & RUN | USE & TO
+10 USE FOR | USE-ing | WE & IS | WE & PREFER | WE & TOOL | WE & WILL | WE LIVE | WHEN USUALLY
+10 WITH | YOU | a wide scope | code TO | code WHEN | opens EDIT MAYBE | opens GIT | opens THE TOOL
+10 opens USE word | opens WE word | opens YOU NEED | opens code | opens code IS | path THIS
+10 quote | word TOOL-s | word-ed ORDER | word-ing POINTER | word-s | word-s CODE-s
-10 'about' | 'accept' | 'because' | 'continue' | 'define' | 'did' | 'directory' | 'interface'
-10 'into' | 'it' | 'me' | 'move' | 'never' | 'should' | 'some' | 'status' | 'well' | , WOULD
-10 ALL & CHAT | ALL THE | ALL number | ALWAYS | AND | ASK I | ASK TO | DO IT | DO THE | EDIT
-10 EDIT , | FIX THIS | FIX-ed | FOR path | GO GO | GO TO | GO word | I & LOOK | I & WHEN | IF word
-10 IS SHOW-ed | IT ALWAYS | IT WORK-s | IT WOULD | IT word-s | LOOK A | LOOK THIS | NOT & LOOK
-10 NOT & THE | NOT & WOULD | OF IT | ORDER word-ing | POINTER IN | POINTER name | POINTER-s
-10 PREFER-s | RUN THE | SCREEN SHOULD | SHOULD | SHOULD & SHOW | SHOULD & THERE | SHOW THE
-10 TASK-s , | THE CODE-s | THE EDIT | THE TASK-s | THIS EDIT | THIS FAIL | TO REQUIRE | TOOL AND
-10 USE & DO | USE & MAYBE | WE & IF | WE ALWAYS | WITH PLACE | WITH number | WITH word-ing | WOULD
-10 WOULD WE | code AND | name THE | opens EVERY word | opens FOR THE | opens I CAN | opens I WILL
-10 opens LOOK THE | opens THIS CODE | opens THIS word | opens USE THE | word AND | word ASIDE
-10 word KEEP-s | word TO | word word-ed
-15 'below' | 'both' | 'but' | 'color' | 'first' | 'here' | 'look' | 'made' | 'method' | 'proceed'
-15 'question' | 'standard' | 'step' | 'still' | 'string' | 'successfully' | 'view' | 'was' | , ,
-15 , EDIT | ALWAYS & SCREEN | AND ASK | AND MAYBE | CAN LOOK | CHAT word | CODE NOW | EDIT-ed word
-15 EDIT-s THE | EDIT-s word | I & IF | IS GO | IS THERE | IT SHOULD | IT WAS | KEEP-s word
-15 MAYBE-ing | NOT LOOK | NOW word-s | ORDER word | PLEASE word | SHOULD EDIT | SHOULD WE
-15 SHOW-ing word | SHOW-s | TASK | TASK-s | TEST-s WORK | THE FIX | THE word-ed | THIS word
-15 WORK-s | message of 4-7 | opens EDIT-ed word | opens POINTER | opens TASK | opens THERE
-15 opens THERE IS | opens WE DO | opens WE USE | opens word word | opens word-s IN | word A
-15 word IT | word-ed CODE | word-ed word | word-ed word-s | word-ing THIS | word-s word-ing
-20 'button' | 'good' | 'name' | 'phase' | 'plan' | 'whether' | , ALL | , NOW | ASK THE
-20 EDIT EVERY | FAIL IN | FIX THE | GIT number | I & SCREEN | I EDIT-ed | I TO | I word-ed
-20 NEED-ed | SHOULD & SCREEN | SHOW-ed | TASK AND | TASK word | TEST , | WANT A | WILL LOOK
-20 WORK , | an order on how to work | code , | message asks | opens ASK IS | opens EDIT THE
-20 opens IN THE | opens INSTEAD | opens WANT | opens WE IS | word LOOK | word NORM
-25 'done' | 'help' | 'option' | 'problem' | 'see' | 4-7 words | DO THIS | DO YOU | EDIT-ed code
-25 I & FOR | OF USE-ing | PLACE AND | POINTER number | THE GO | THIS TASK | TO FIX | WAS
-25 YOU WANT | opens EDIT-ed | opens THE SCREEN | opens WOULD | opens name , | opens path ,
-25 word TASK | word-ed , | word-s ONLY
-30 'class' | 'delete' | 'tool' | , TO | LOOK IN | NOW | WAS THE | WE USE | opens ASK DO | opens IF
-35 'error' | 'fix' | 'once' | IF THE | IF WE | opens SHOULD | opens USE
-40 'how' | , LOOK | , number | FIX | IF | LOOK | introduces | opens IT | word ALL
-45 EDIT THIS | IF YOU | IS NOW | THE POINTER | WOULD BE | a request | word-ing TO
-50 'what' | SCREEN | THE TASK
-55 'if' | 'now' | FOR THE | opens ASK
-60 'or' | 'show' | 2-3 words | THE SCREEN | what we do
-70 word-ed TO
-80 opens IS | opens code , | path word-s
-95 list item | opens LOOK
-100 'command' | message of 8+
-110 opens CAN YOU
-120 question
-315 any sentence
""",
}
