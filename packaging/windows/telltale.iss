; Inno Setup's recipe: iscc /DBundle=FOLDER /DVersion=VERSION /OOUTPUT_FOLDER telltale.iss

[Setup]
AppId=Telltale
AppName=Telltale
AppVersion={#Version}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DefaultDirName={autopf}\Telltale
DisableProgramGroupPage=yes
OutputBaseFilename=Telltale-windows-setup
PrivilegesRequired=lowest
SolidCompression=yes
UninstallDisplayIcon={app}\telltale-window.exe
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries would be loaded along with the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Telltale"; Filename: "{app}\telltale-window.exe"

[Run]
Filename: "{app}\telltale-window.exe"; Description: "Open Telltale"; Flags: nowait postinstall skipifsilent
