// The script's last part. The others only define things.

startFrame();
if (data.packed) startSite();
else startPage();
