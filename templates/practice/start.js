// The script's last part. The others only define things.

startFrame();
if (data.skills) startSite();
else startPage();
