# Goes in /etc/lazzi.
story: stories/guild.play
listen: tcp://0.0.0.0:5570
feed: tcp://0.0.0.0:5571
bus: tcp://0.0.0.0:5572
key: /run/credentials/lazzi-stage.service/stage.key
allow: allowed.txt
