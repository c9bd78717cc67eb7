<?xml version="1.0" encoding="GBK"?>
<i>
  <d p="1,5,255,u">
    好
  </d>
</i>
