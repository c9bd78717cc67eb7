<?xml version="1.0" encoding="UTF-8"?>
<i>
  <metadata><recorder>blrec v2.0.0</recorder></metadata>
  <d p="1.000,1,25,16777215,0,0,ab,1" uid="0" user="a***">a &amp;lt;3</d>
  <d p="1.000,1,25,16777215,0,0,cd,2" uid="0" user="b***">晚上好</d>
  <sc ts="2.000" uid="3" user="cy" price="100000" time="60">点歌 &amp; 晚安</sc>
  <gift ts="3.000" uid="4" user="di" giftname="小花花" giftcount="3" price="100"/>
  <toast ts="4.000" uid="5" user="ed" count="1" level="2">ed 开通了提督</toast>
  <guard ts="4.000" uid="5" user="ed" count="1" level="2"/>
  <toast ts="20.000" uid="6" user="flo" count="2" level="3">flo 续费了舰长</toast>
</i>
