@echo off
rem Installs TED Model for this user, without administrator rights. Double-click it in the unpacked folder.
setlocal
set "TED=%LOCALAPPDATA%\TED"
set "BOOK=%USERPROFILE%\TED_Model.xlsm"
if not exist "%~dp0setup.cfg" (
  echo Unpack the whole download first: right-click it and choose Extract All.
  goto failed
)

set "PYTHON=%LOCALAPPDATA%\Programs\Python\Python312\python.exe"
if exist "%PYTHON%" goto install
for /f "delims=" %%P in ('where python 2^>nul ^| findstr /v /i WindowsApps') do (
  "%%P" -c "import sys; sys.exit(sys.version_info < (3, 11))" && set "PYTHON=%%P" && goto install
)
echo Installing Python for this user...
winget install --exact --id Python.Python.3.12 --source winget --scope user --override "/quiet InstallAllUsers=0 Include_launcher=0"
if not exist "%PYTHON%" (
  echo Python could not be installed. Install Python 3.12 from python.org, then run this again.
  goto failed
)

:install
echo Installing TED Model in "%TED%". This takes a few minutes. Keep Excel closed.
"%PYTHON%" -m venv "%TED%" || goto failed
"%TED%\Scripts\python.exe" -m pip install --upgrade "%~dp0." || goto failed
"%TED%\Scripts\ted.exe" install || goto failed
rem This folder is on every user's PATH, so "ted" works in any terminal.
> "%LOCALAPPDATA%\Microsoft\WindowsApps\ted.cmd" echo @"%%LOCALAPPDATA%%\TED\Scripts\ted.exe" %%*
if not exist "%BOOK%" "%TED%\Scripts\ted.exe" new "%BOOK%" || goto failed
"%TED%\Scripts\ted.exe" doctor || goto failed
echo.
echo Done. Open "%BOOK%" in Excel and choose Enable Content.
pause
exit /b 0

:failed
echo.
echo TED Model is not ready. The lines above say why; docs\it.md has more.
pause
exit /b 1
