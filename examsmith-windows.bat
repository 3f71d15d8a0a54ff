@echo off
rem Double-click this file to start examsmith in the browser.
setlocal
title examsmith
rem This file is UTF-8.
chcp 65001 >nul
if not exist "%~dp0run.py" goto not_unpacked

rem Each is tried, since Windows has a "python" that only points to its Store.
call :try py -3.14
call :try py -3.13
call :try py -3.12
call :try py -3.11
call :try python
if not defined EXAMSMITH_PYTHON goto no_python

echo examsmith를 쓰는 동안 이 창을 열어 두세요.
echo Keep this window open while you use examsmith.
echo.
%EXAMSMITH_PYTHON% "%~dp0run.py" serve %*
if not %errorlevel% == 0 goto failed
exit /b 0

:try
rem Some dependencies have wheels for no other Python.
if defined EXAMSMITH_PYTHON exit /b
%* -c "import sys; sys.exit(not ((3, 11) <= sys.version_info < (3, 15) and 'AMD64' in sys.version))" >nul 2>&1
if %errorlevel% == 0 set "EXAMSMITH_PYTHON=%*"
exit /b

:not_unpacked
echo 먼저 ZIP 파일의 압축을 모두 푼 다음, 풀린 폴더에서 이 파일을 더블클릭하세요.
echo Extract all of the ZIP file first. Then double-click this file in the extracted folder.
goto failed

:no_python
echo 64비트(x64) Python 3.11~3.14가 필요한데 찾지 못했습니다.
echo https://www.python.org/downloads/ 에서 Python 3.14를 설치한 뒤 이 파일을 다시 더블클릭하세요.
echo.
echo examsmith needs a 64-bit x64 Python from 3.11 to 3.14, and found none.
echo Install Python 3.14 from https://www.python.org/downloads/ and double-click this file again.

:failed
echo.
pause
exit /b 1
