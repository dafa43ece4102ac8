kind: Mail
