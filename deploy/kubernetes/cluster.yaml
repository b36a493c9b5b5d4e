story: /usr/local/share/lazzi/stories/guild.play
listen: tcp://0.0.0.0:5570
feed: tcp://0.0.0.0:5571
bus: tcp://0.0.0.0:5572
key: /etc/lazzi/keys/stage.key
allow: /etc/lazzi/keys/allowed.txt
