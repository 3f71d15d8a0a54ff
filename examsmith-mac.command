#!/bin/sh
# Double-click this file to start examsmith in the browser.

fail() {
  printf '\nEnter 키를 누르면 끝납니다. Press Enter to finish.\n'
  read -r _
  exit 1
}

# Some dependencies have wheels for no other versions.
for python in python3.14 python3.13 python3.12 python3.11 python3; do
  if "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
    echo 'examsmith를 쓰는 동안 이 창을 열어 두세요.'
    echo 'Keep this window open while you use examsmith.'
    "$python" "$(dirname "$0")/run.py" serve "$@" || fail
    exit
  fi
done

echo 'Python 3.11~3.14가 필요한데 찾지 못했습니다.'
echo 'https://www.python.org/downloads/ 에서 Python 3.14를 설치한 뒤 이 파일을 다시 더블클릭하세요.'
echo
echo 'examsmith needs a Python from 3.11 to 3.14, and found none.'
echo 'Install Python 3.14 from https://www.python.org/downloads/ and double-click this file again.'
fail
