a: suite file
b: suite file
c: suite file
word: yes
